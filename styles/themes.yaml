# band: behind the input line and the cursor. rule: borders, edges and empty bars.
# options: nine options and two hybrids. The first few stay clear of good, warn and bad.
version: 1

themes:
  dark:
    dark: true
    background: "#11151c"
    band: "#222a38"
    text: "#cdd5e0"
    strong: "#ffffff"
    dim: "#8b97a8"
    rule: "#465266"
    accent: "#7dcfff"
    good: "#8fd67a"
    warn: "#f2c661"
    bad: "#ff7b86"
    options: ["#6ea8ff", "#ff9e5e", "#3fd9c0", "#d79bff", "#ff8fc7", "#c8dc5a", "#9fe3ff", "#d9b38c", "#a9a4ff", "#f5e6a3", "#a8e6b8"]
  light:
    dark: false
    background: "#fcfbf8"
    band: "#e9e7e0"
    text: "#2a303a"
    strong: "#000000"
    dim: "#5f6875"
    rule: "#a9afb8"
    accent: "#0b5f8f"
    good: "#1d7029"
    warn: "#8a5a00"
    bad: "#bd1f2d"
    options: ["#1f57d6", "#b34700", "#00756a", "#8233c4", "#b81c74", "#5c6b00", "#006c94", "#7d5327", "#4d43b8", "#756000", "#2d6b45"]
  projector:
    dark: false
    background: "#ffffff"
    band: "#e4e4e4"
    text: "#000000"
    strong: "#000000"
    dim: "#303030"
    rule: "#505050"
    accent: "#00279e"
    good: "#005a00"
    warn: "#6e3f00"
    bad: "#a30000"
    options: ["#0030d0", "#963000", "#005c54", "#6a00b0", "#9c0058", "#445200", "#00507a", "#5e3a12", "#30249c", "#574700", "#12542c"]
