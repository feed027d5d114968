"""The lab as a static site: the engine runs in the visitor's browser, on Pyodide in a worker.

When the site is built:
    site        puts it together, and writes the folder
    pins        the exact runtime and wheels, fetched, checked and cached
    programs    npm, pip and Node.js
    library     the Python files that the worker can import, and the zip files that carry them
    rehearsal   under Pyodide: which of them the first frame needs, and their bytecode
    opening     that frame, for the rehearsal and the poster
    poster      the picture that is on screen while Python starts
    credits     the third-party notices

In the browser:
    channel     answers the page's messages; its other end is web/python_worker.js
    later       fetches a package when it is first imported

The worker imports this package, so this file imports nothing.
"""
