; Inno Setup 6.3 or later. After `python packaging\build.py`:  iscc /DVersion=1.2.3 installers\windows\anima.iss
; It installs for one user, with no administrator. The companion is in %LOCALAPPDATA%\anima, which it never touches.

#ifndef Version
  #error Give the version, as in /DVersion=1.2.3
#endif
#ifndef Build
  #define Build "..\..\build"
#endif

[Setup]
AppId=anima-desktop
AppName=Anima
AppVersion={#Version}
AppPublisher=The Anima Desktop maintainers
DefaultDirName={autopf}\Anima Desktop
DisableDirPage=yes
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
MinVersion=10.0.17763
CloseApplications=force
RestartApplications=no
SetupIconFile={#Build}\icons\anima.ico
UninstallDisplayIcon={app}\anima-desktop.exe
OutputDir=..\..\dist
OutputBaseFilename=anima-desktop-{#Version}-setup
Compression=lzma2
SolidCompression=yes
WizardStyle=modern

[Tasks]
Name: desktopicon; Description: "{cm:CreateDesktopIcon}"; Flags: unchecked

[InstallDelete]
; An earlier version's libraries must not be mixed with these.
Type: filesandordirs; Name: "{app}\_internal"
Type: filesandordirs; Name: "{app}\licences"

[Files]
Source: "{#Build}\app\anima-desktop\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Anima"; Filename: "{app}\anima-desktop.exe"
Name: "{autodesktop}\Anima"; Filename: "{app}\anima-desktop.exe"; Tasks: desktopicon

[Registry]
; The app itself writes this value when asked to start at login.
Root: HKCU; Subkey: "Software\Microsoft\Windows\CurrentVersion\Run"; ValueName: "anima-desktop"; ValueType: none; Flags: uninsdeletevalue dontcreatekey

[Run]
Filename: "{app}\anima-desktop.exe"; Description: "{cm:LaunchProgram,Anima}"; Flags: nowait postinstall skipifsilent

[UninstallRun]
; The log is whole at every moment, so ending the app loses nothing.
Filename: "{sys}\taskkill.exe"; Parameters: "/f /im anima-desktop.exe"; Flags: runhidden; RunOnceId: "Quit"

[UninstallDelete]
Type: filesandordirs; Name: "{app}\_internal"
