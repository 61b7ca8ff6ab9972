"""How Parquet is written, so that every reader finds the same values in it."""

# fastparquet misreads delta-coded numbers, which would save an eighth of a trace. It also fails on
# a long column with gaps in pages of version 2, which newer releases of pyarrow write by default.
PORTABLE = {"compression": "zstd", "data_page_version": "1.0", "write_page_checksum": True}
