from .installers import *
