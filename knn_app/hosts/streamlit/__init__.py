"""The lab in a Streamlit page, with a websocket of its own for edits and frames."""
