@echo off
rem Double-click this to start tabletop-ar from a clone. The first start installs its libraries.
setlocal
title tabletop-ar
pushd "%~dp0"
if not exist "tabletop_ar\start.py" goto not_extracted

rem Each is tried, since Windows has a "python" that only advertises its Store.
rem Any Python from 3.7 can run start.py, which then looks for a supported one.
for %%P in (py python python3) do (
    set "PYTHON=%%P"
    call %%P -c "import sys; sys.exit(sys.hexversion < 0x3070000)" >nul 2>&1 && goto run
)
echo tabletop-ar needs Python 3.11 to 3.14, and none was found.
echo Install Python 3.14 from python.org, then double-click this file again.
goto failed

:not_extracted
echo This file must stay in the project's folder, and cannot run from inside a zip file.
echo Right-click the zip file, choose Extract All, and start it from the folder that appears.
goto failed

:run
call %PYTHON% -m tabletop_ar.start %*
if "%errorlevel%"=="0" exit /b 0

:failed
echo.
pause
exit /b 1
