--- luafx run spec/run.lua [BUSTED ARGUMENTS]: runs the specs inside the executable, so that they
--- test its own core and embedded modules. tools/test sets up what they need and calls this.

require("busted.runner")({ standalone = false })
