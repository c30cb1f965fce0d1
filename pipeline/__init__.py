"""The build: options, scheduling of the load steps, and incremental rebuilds."""
