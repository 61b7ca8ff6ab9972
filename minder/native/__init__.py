"""What the engine needs of librt, mypyc's library of fast types."""
