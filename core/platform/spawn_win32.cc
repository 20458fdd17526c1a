#include "core/platform/spawn_win32.h"

#include <algorithm>

namespace emberline::platform::win32 {
namespace {

/// Puts a word in quotes so that the C runtime splits it out of a command line unchanged. A
/// backslash is special only before a quote, and so also before the closing one. cmd.exe knows no
/// `\"`, but both take `""` for a quote.
std::string in_quotes(const std::string& word, bool is_for_batch) {
  std::string quoted = "\"";
  std::size_t backslashes = 0;
  for (const char letter : word) {
    if (letter == '"') quoted.append(backslashes, '\\') += is_for_batch ? '"' : '\\';
    // This expands to nothing, and keeps cmd.exe from seeing a variable's name after the `%`.
    if (letter == '%' && is_for_batch) quoted += "%%cd:~,";
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    quoted += letter;
  }
  return quoted.append(backslashes, '\\') + '"';
}

std::string quoted_word(const std::string& word, bool is_for_batch) {
  if (is_for_batch && word.find_first_of("\r\n") != std::string::npos) {
    throw std::system_error(std::make_error_code(std::errc::invalid_argument));
  }
  const char* const special = is_for_batch ? " \t\v\"*?[{'&|<>^%!(),;=`" : " \t\n\v\"*?[{'";
  const bool is_plain = !word.empty() && word.find_first_of(special) == std::string::npos;
  return is_plain ? word : in_quotes(word, is_for_batch);
}

/// Entries of the form `NAME=value`, sorted as Windows expects, each ended by a null.
std::wstring environment_block(Variables variables) {
  std::ranges::sort(variables);
  std::wstring block;
  for (const auto& [name, value] : variables) {
    block.append(widen(name)).append(L"=").append(widen(value)).push_back(L'\0');
  }
  return block + L'\0';
}

Handle make_job() {
  Handle job(checked(CreateJobObjectW(nullptr, nullptr)));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  check(SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits,
                                sizeof limits));
  return job;
}

}  // namespace

Job start_in_job(const std::filesystem::path& program, const std::vector<std::string>& arguments,
                 const Variables& variables, std::array<HANDLE, 3> streams, bool shares_console) {
  const std::wstring ending = program.extension().native();
  const bool is_batch =
      _wcsicmp(ending.c_str(), L".cmd") == 0 || _wcsicmp(ending.c_str(), L".bat") == 0;
  std::filesystem::path image = std::filesystem::path(program).make_preferred();
  std::string words = in_quotes(image.string(), is_batch);
  for (const std::string& argument : arguments) words += " " + quoted_word(argument, is_batch);
  if (is_batch) {
    image = std::filesystem::path(variable("SystemRoot")) / "System32" / "cmd.exe";
    words = "cmd.exe /e:on /v:off /d /s /c \"" + words + '"';
  }
  std::wstring command_line = widen(words);
  std::wstring environment = environment_block(variables);

  // Only these are inherited, and not the pipes of a program that another thread is starting.
  std::vector<HANDLE> inherited(streams.begin(), streams.end());
  std::erase(inherited, nullptr);
  SIZE_T size = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<char> storage(size);
  auto* const list = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(storage.data());
  check(InitializeProcThreadAttributeList(list, 1, 0, &size));
  const std::unique_ptr<_PROC_THREAD_ATTRIBUTE_LIST, decltype(&DeleteProcThreadAttributeList)>
      attributes(list, DeleteProcThreadAttributeList);
  check(UpdateProcThreadAttribute(list, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, inherited.data(),
                                  inherited.size() * sizeof(HANDLE), nullptr, nullptr));
  STARTUPINFOEXW startup{.StartupInfo = {.cb = sizeof startup,
                                         .dwFlags = STARTF_USESTDHANDLES,
                                         .hStdInput = streams[0],
                                         .hStdOutput = streams[1],
                                         .hStdError = streams[2]},
                         .lpAttributeList = list};

  // It starts suspended, so that it can start nothing before it is in the job.
  const DWORD flags = CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT |
                      (shares_console ? 0 : CREATE_NO_WINDOW);
  Job started{make_job()};
  PROCESS_INFORMATION process{};
  check(CreateProcessW(image.c_str(), command_line.data(), nullptr, nullptr, TRUE, flags,
                       environment.data(), nullptr, &startup.StartupInfo, &process));
  started.process.reset(process.hProcess);
  const Handle thread(process.hThread);
  if (AssignProcessToJobObject(started.job.get(), process.hProcess) == FALSE) {
    const DWORD cause = GetLastError();
    TerminateProcess(process.hProcess, 1);
    throw std::system_error(static_cast<int>(cause), std::system_category());
  }
  ResumeThread(thread.get());
  return started;
}

}  // namespace emberline::platform::win32
