"""The peers' side of each row, in a file beside Pinion's."""
