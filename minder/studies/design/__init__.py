"""What a study is to run and to measure."""
