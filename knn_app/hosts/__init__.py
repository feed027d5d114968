"""What carries edits to the engine and frames back. Nothing else knows a server or Streamlit."""
