"""The pages that people open in a browser. `site` assembles them, and `access` guards every one."""
