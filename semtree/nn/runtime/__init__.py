"""How a network runs: devices, threads, batches and integer arithmetic."""
