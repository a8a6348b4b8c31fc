--- luafx.writer([byte_order]): a binary writer, for recipes that write an engine's own format.
return require("luafx.core.writer").new
