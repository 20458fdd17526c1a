import { expect, test } from "vitest";
import { dotnetCommand } from "../../src/host/record/dotnet-project";
import { runOfLaunch } from "../../src/host/record/launch";

const RUN = "dotnet run --configuration Release";

test.each([
  ["<OutputType>Exe</OutputType>", `${RUN} --project App.csproj --`],
  ['<Project Sdk="Microsoft.NET.Sdk.Web">', `${RUN} --project App.csproj --`],
  [
    "<OutputType>Exe</OutputType><TargetFrameworks>net48;net10.0;net9.0;net11.0-windows</TargetFrameworks>",
    `${RUN} --framework net10.0 --project App.csproj --`,
  ],
  [
    '<OutputType>Exe</OutputType><PackageReference Include="Microsoft.NET.Test.Sdk" />',
    "dotnet test --configuration Release",
  ],
  ["<!--\n<OutputType>Exe</OutputType> -->", undefined],
])("the project %s", (text, command) => {
  expect(dotnetCommand("/ws/App.csproj", text)?.join(" ")).toBe(command);
});

test("the launch configurations of C#", () => {
  const built = { name: "a", type: "coreclr", program: "bin/App.dll", args: ["x"] };
  expect(runOfLaunch(built, "/ws")).toMatchObject({
    command: ["bin/App.dll", "x"],
    profiler: "dotnet",
  });
  const project = { name: "a", type: "dotnet", projectPath: "App.csproj" };
  expect(runOfLaunch(project, "/ws")).toMatchObject({
    command: ["App.csproj"],
    profiler: "dotnet",
  });
});
