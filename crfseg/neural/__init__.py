"""Neural segmenters: the gap ConvNets, and pretrained encoders in the same framework."""
