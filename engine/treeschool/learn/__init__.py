"""Trees, forests and boosting, all on one grower."""
