"""Speed and memory, as ratios within one run. Each uses a data folder of its own."""
