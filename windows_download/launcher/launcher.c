/* Starts tabletop-ar with the Python in the folder beside this program.
 *
 * Python runs inside this process, so that the taskbar, the firewall and the camera's privacy settings all name
 * tabletop-ar. With WINDOWED there is no console, so the program starts a second copy of itself with its output
 * going to a file, and shows the end of that file if the copy fails. That covers a crash inside a DLL too.
 */

#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

#include "build.h"

#define LONGEST_PATH 32768
#define SHOWN_BYTES 1500
#define IS_COPY L"TABLETOP_AR_WATCHED"

static wchar_t program[LONGEST_PATH];

/* Tells the user why the program stops, and returns its exit status. */
static int fail(const wchar_t *text, const wchar_t *details)
{
    static wchar_t message[1000 + SHOWN_BYTES];
    swprintf(message, ARRAYSIZE(message), L"%ls%ls", text, details);
    DWORD process;
    /* A console opened by a double-click closes before it can be read. */
    if (WINDOWED ? !_wgetenv(IS_COPY) : GetConsoleProcessList(&process, 1) == 1 && __argc == 1)
        MessageBoxW(NULL, message, L"tabletop-ar", MB_ICONERROR | MB_SETFOREGROUND);
    else
        fwprintf(stderr, L"%ls\n", message);
    return 1;
}

static int run_python(const wchar_t *folder, const wchar_t *dll)
{
    AddDllDirectory(folder);
    HMODULE python = LoadLibraryExW(dll, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    FARPROC entry = python ? GetProcAddress(python, "Py_Main") : NULL;
    if (!entry)
        return fail(L"Its Python could not be loaded. It needs 64-bit Windows 10 or 11. ",
                    L"If that is what this is, delete the folder and extract the zip file again.");
    SetEnvironmentVariableW(IS_COPY, NULL);

    wchar_t *start[] = {program, L"-I", L"-X", L"utf8", L"-m", L"tabletop_ar"};
    wchar_t **arguments = calloc(ARRAYSIZE(start) + __argc, sizeof *arguments);
    if (!arguments)
        return 1;
    memcpy(arguments, start, sizeof start);
    memcpy(arguments + ARRAYSIZE(start), __wargv + 1, (__argc - 1) * sizeof *arguments);
    return ((int (*)(int, wchar_t **))(void *)entry)(ARRAYSIZE(start) + __argc - 1, arguments);
}

/* A file that a child process can write to, and that is deleted on closing. */
static HANDLE temporary_file(void)
{
    wchar_t folder[MAX_PATH + 1], path[MAX_PATH];
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    if (!GetTempPathW(ARRAYSIZE(folder), folder) || !GetTempFileNameW(folder, L"tar", 0, path))
        return INVALID_HANDLE_VALUE;
    return CreateFileW(path, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, &inherited,
                       CREATE_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE, NULL);
}

static void show_failure(HANDLE output, DWORD status)
{
    static char bytes[SHOWN_BYTES];
    static wchar_t text[SHOWN_BYTES + 1], heading[200];
    DWORD size = GetFileSize(output, NULL), read = 0;
    SetFilePointer(output, size > SHOWN_BYTES ? size - SHOWN_BYTES : 0, NULL, FILE_BEGIN);
    ReadFile(output, bytes, SHOWN_BYTES, &read, NULL);
    MultiByteToWideChar(CP_UTF8, 0, bytes, read, text, SHOWN_BYTES);
    swprintf(heading, ARRAYSIZE(heading),
             L"tabletop-ar had to stop (code %lX). Any game that you were recording is safe. "
             L"Ctrl+C copies this message.\n\n",
             status);
    fail(heading, text);
}

/* Runs a second copy of this program to its end. Returns FALSE if none could be started. */
static BOOL watch_copy(DWORD *status)
{
    HANDLE output = temporary_file();
    if (output == INVALID_HANDLE_VALUE)
        return FALSE;
    STARTUPINFOW start = {
        .cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = output, .hStdError = output};
    PROCESS_INFORMATION copy;
    SetEnvironmentVariableW(IS_COPY, L"1");
    if (!CreateProcessW(program, _wcsdup(GetCommandLineW()), NULL, NULL, TRUE, 0, NULL, NULL, &start, &copy))
        return FALSE;
    WaitForSingleObject(copy.hProcess, INFINITE);
    GetExitCodeProcess(copy.hProcess, status);
    if (*status)
        show_failure(output, *status);
    return TRUE;
}

int wmain(void)
{
    static wchar_t folder[LONGEST_PATH + 100], dll[LONGEST_PATH + 100];
    GetModuleFileNameW(NULL, program, LONGEST_PATH);
    wcscpy(folder, program);
    wcscpy(wcsrchr(folder, L'\\'), L"\\python");
    swprintf(dll, ARRAYSIZE(dll), L"%ls\\%ls", folder, PYTHON_DLL);

    /* Explorer shows a zip file as a folder, but unpacks only the one file that is double-clicked. */
    if (GetFileAttributesW(dll) == INVALID_FILE_ATTRIBUTES)
        return fail(L"tabletop-ar cannot run from inside the zip file, or away from its \"python\" folder.\n\n",
                    L"Right-click the zip file and choose Extract All. "
                    L"Then start tabletop-ar from the folder that appears.");
    DWORD status;
    if (WINDOWED && !_wgetenv(IS_COPY) && watch_copy(&status))
        return status;
    return run_python(folder, dll);
}
