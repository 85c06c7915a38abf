"""One module for each command. They may import what `support.management` may."""
