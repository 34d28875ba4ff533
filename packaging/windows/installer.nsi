; The per-user installer. build_installer.py gives it BUNDLE, OUT, VERSION, ICON, KILOBYTES and REMOVALS.
; NSIS for Windows has only the 32-bit starter, which a 64-bit Wine cannot run.
!if /FileExists "${NSISDIR}/Stubs/zlib-amd64-unicode"
  Target amd64-unicode
!else
  Target x86-unicode
!endif
SetCompressor zlib
RequestExecutionLevel user
ManifestDPIAware true
!include LogicLib.nsh
!include MUI2.nsh

!define NAME "Blanket Desktop"
!define PROGRAM "$INSTDIR\blanket-desktop.exe"
!define TYPE "BlanketDesktop.Project"
!define KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\BlanketDesktop"

Name "${NAME}"
OutFile "${OUT}"
BrandingText "${NAME} ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\${NAME}"
InstallDirRegKey HKCU "${KEY}" InstallLocation
AllowSkipFiles off

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "This installs ${NAME} for you alone, and needs no administrator.$\n$\nAn earlier version is replaced. Your projects and settings are kept."
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "${NAME} will be removed. Your projects and settings are kept."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program's file cannot be opened for writing.
!macro WaitUntilClosed FILE
  ${DoWhile} ${FileExists} "${FILE}"
    ClearErrors
    FileOpen $0 "${FILE}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL "${NAME} is running. Save your work, close it, and click Retry." /SD IDCANCEL IDRETRY`
      SetErrorLevel 2
      Quit
    ${EndIf}
  ${Loop}
!macroend

!macro RefuseToReplace FILE
  ${If} ${FileExists} "$INSTDIR\${FILE}"
    MessageBox MB_ICONSTOP "$INSTDIR already holds a ${FILE}. Choose an empty folder." /SD IDOK
    SetErrorLevel 2
    Quit
  ${EndIf}
!macroend

!macro AnnounceFileTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  !insertmacro WaitUntilClosed "${PROGRAM}"
  !insertmacro WaitUntilClosed "$INSTDIR\blanket.exe"
  ${IfNot} ${FileExists} "${PROGRAM}"
    !insertmacro RefuseToReplace README.txt
    !insertmacro RefuseToReplace LICENSE.txt
    !insertmacro RefuseToReplace THIRD-PARTY-NOTICES.txt
    !insertmacro RefuseToReplace uninstall.exe
  ${ElseIf} ${FileExists} "$INSTDIR\uninstall.exe"
    ; Only the earlier version knows which files are its own.
    DetailPrint "Removing the earlier version"
    ExecWait '"$INSTDIR\uninstall.exe" /S _?=$INSTDIR'
  ${EndIf}

  ; These two come first, so that an interrupted installation can be repeated or removed.
  SetOutPath "$INSTDIR"
  File "${BUNDLE}\blanket-desktop.exe"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  File /r /x blanket-desktop.exe "${BUNDLE}\*"

  SetOutPath "$DOCUMENTS"
  CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "${PROGRAM}"
  WriteRegStr HKCU "Software\Classes\.blanket" "" "${TYPE}"
  WriteRegStr HKCU "Software\Classes\${TYPE}" "" "${NAME} project"
  WriteRegStr HKCU "Software\Classes\${TYPE}\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr HKCU "Software\Classes\${TYPE}\shell\open\command" "" '"${PROGRAM}" "%1"'
  !insertmacro AnnounceFileTypes

  WriteRegStr HKCU "${KEY}" DisplayName "${NAME}"
  WriteRegStr HKCU "${KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${KEY}" DisplayIcon "${PROGRAM},0"
  WriteRegStr HKCU "${KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${KEY}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${KEY}" NoModify 1
  WriteRegDWORD HKCU "${KEY}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro WaitUntilClosed "${PROGRAM}"
  !insertmacro WaitUntilClosed "$INSTDIR\blanket.exe"
  ; Each file by name, and folders only once empty: a user may have saved work in any of them.
  !include /CHARSET=UTF8 "${REMOVALS}"
  Delete "$INSTDIR\uninstall.exe"
  SetOutPath "$TEMP"
  RMDir "$INSTDIR"

  Delete "$SMPROGRAMS\${NAME}.lnk"
  ReadRegStr $0 HKCU "Software\Classes\.blanket" ""
  ${If} $0 == "${TYPE}"
    DeleteRegKey HKCU "Software\Classes\.blanket"
  ${EndIf}
  DeleteRegKey HKCU "Software\Classes\${TYPE}"
  DeleteRegKey HKCU "${KEY}"
  !insertmacro AnnounceFileTypes
SectionEnd
