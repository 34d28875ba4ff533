@echo off
rem Double-click this on Windows to start from a checkout. With arguments it runs the command line.
setlocal
set "root=%~dp0.."
set "venv=%root%\.venv"
set "python=%venv%\Scripts\python.exe"

for %%v in (3.13 3.12 3.11) do if not exist "%python%" py -%%v -m venv "%venv%" 2>nul
if not exist "%python%" (
  echo Blanket Desktop needs Python 3.11, 3.12 or 3.13. Install one from python.org, and start again.
  goto failed
)

fc /b "%~dp0constraints.txt" "%venv%\installed-app" >nul 2>nul && goto ready
echo Installing the Python libraries. This takes a few minutes, once.
pushd "%root%"
"%python%" -m pip install --quiet --constraint packaging\constraints.txt --editable . || goto failed
popd
copy /y "%~dp0constraints.txt" "%venv%\installed-app" >nul
"%python%" "%root%\main.py" setup

:ready
if "%~1"=="" (
  start "" "%venv%\Scripts\pythonw.exe" "%root%\main.py"
  exit /b 0
)
"%python%" "%root%\main.py" %*
exit /b %errorlevel%

:failed
pause
exit /b 2
