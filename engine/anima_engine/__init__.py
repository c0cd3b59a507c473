"""The companion itself: its log, mind, memory and speech. Start at `anima_engine.companion`."""
