<?xml version="1.0" encoding="UTF-8"?>
<component type="addon">
  <id>org.gimp.GIMP.Plugin.Tally</id>
  <extends>org.gimp.GIMP</extends>
  <name>Tally</name>
  <summary>Texture maps, line finding, straightening, lens blur and glare</summary>
  <description>
    <p>
      Tally adds nine filters to GIMP. They map and measure co-occurrence texture, select by texture,
      find straight lines, straighten scans, and add lens blur, glare and parallax. They use an NVIDIA
      GPU if there is one, and give the same result without it.
    </p>
  </description>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <provides>
    <binary>tally</binary>
  </provides>
  <translation type="gettext">gimp-tally</translation>
</component>
