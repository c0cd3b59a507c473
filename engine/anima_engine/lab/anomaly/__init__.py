"""The substrate as a streaming alarm on multivariate series."""
