"""One module for each command. They may import what `knowledge.management` may."""
