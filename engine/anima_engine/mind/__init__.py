"""One module per mechanism. `anima_engine.mind.whole` lists them."""
