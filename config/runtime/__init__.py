"""The data folder, the embedded PostgreSQL and the processes behind `shopkb up`."""
