"""`handforhand tournament`: creating, entering, directing and watching one."""
