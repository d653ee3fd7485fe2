"""Put faults into dlfe, one at a time, and count those that are caught. See docs/mutation.md."""
