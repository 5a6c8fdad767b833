"""Table2Seq, AlignNet and their baselines: networks, training and inference."""
