"""Files to tables. Each format gives raw columns of text, and `cells` turns those into values."""
