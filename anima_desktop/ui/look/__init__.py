"""What every view shares: colours, type, icons and small widgets."""
