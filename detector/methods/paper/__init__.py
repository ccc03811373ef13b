"""Block DNCNN and visual change image: Liu et al., KSII TIIS 14(9), 2020, section 3.3."""

PATCH_PX = 48
SIZE = 720, 576
