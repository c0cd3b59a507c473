<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.anima_desktop.Anima</id>
  <name>Anima</name>
  <summary>A companion that exists between messages</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>MIT AND Apache-2.0 AND CC-BY-SA-4.0 AND LicenseRef-WordNet-SCOWL</project_license>
  <description>
    <p>
      Anima lives in your system tray. An engine keeps its simulated inner life going, and a local language model is
      only its voice. It writes first when something has built up, and a timeline shows how it became who it is.
      Everything stays on your machine.
    </p>
    <p>It is an AI with simulated feelings, meant for adults, and no therapist. It understands English only.</p>
  </description>
  <launchable type="desktop-id">anima-desktop.desktop</launchable>
  <provides>
    <binary>anima</binary>
  </provides>
  <releases>
    <release version="@VERSION@" date="@DATE@"/>
  </releases>
</component>
