"""The identity timeline."""
