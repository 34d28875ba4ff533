"""Results for people and other programs: tables, reports and result folders."""
