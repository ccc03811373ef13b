"""Motion, colour and texture: Proc. SPIE 12462, 2023, doi 10.1117/12.2660953.

ViBe is patented (EP 2015252, US 8009918), and this method is never the default.
"""

SIZE = 320, 240
