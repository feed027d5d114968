// Runs a Python module in Pyodide under Node.js: see programs.py.
//
//     node under_node.mjs RUNTIME /name=FOLDER… -- MODULE ARGUMENT…

import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [runtime, ...rest] = process.argv.slice(2);
const [mounts, argv] = [rest.slice(0, rest.indexOf("--")), rest.slice(rest.indexOf("--") + 1)];

const { loadPyodide } = await import(pathToFileURL(join(runtime, "pyodide.mjs")));
const pyodide = await loadPyodide({ indexURL: runtime, env: { PYTHONDONTWRITEBYTECODE: "1", PYTHONHASHSEED: "0" } });
const folders = mounts.map((mount) => {
  const [name, root] = mount.split(/=(.*)/s);
  pyodide.mountNodeFS(name, root);
  return name;
});

const PROGRAM = `
import runpy, sys, traceback
sys.argv, status = argv, 0
sys.path[:0] = folders
try:
    runpy.run_module(argv[0], run_name="__main__")
except SystemExit as stop:
    status = stop.code or 0
except Exception:
    status = traceback.format_exc()
if isinstance(status, str):
    print(status, file=sys.stderr)
int(bool(status))`;
process.exitCode = pyodide.runPython(PROGRAM, { globals: pyodide.toPy({ argv, folders }) });
