"""What every tab is built on: its layout, saving and exporting."""
