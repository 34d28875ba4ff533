"""The panels of the workspace. Each shows the session and sends it actions."""
