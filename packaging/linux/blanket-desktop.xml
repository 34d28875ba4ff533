<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-blanket-project">
    <comment>Blanket Desktop project</comment>
    <icon name="blanket-desktop"/>
    <glob pattern="*.blanket" weight="80"/>
  </mime-type>
</mime-info>
