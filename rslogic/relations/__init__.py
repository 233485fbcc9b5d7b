"""Who is told apart from whom: relations as data, and the pair and partition kernels."""
