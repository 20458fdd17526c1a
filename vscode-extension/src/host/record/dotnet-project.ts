// Tells from a .NET project's file how to run it.
import path from "node:path";

/**
 * Returns the command that builds and runs a project with optimization, or nothing for a library.
 * A program's arguments can follow it. Properties that the project only imports are not seen.
 */
export function dotnetCommand(file: string, text: string): string[] | undefined {
  const xml = text.replace(/<!--.*?-->/gs, "");
  const release = ["--configuration", "Release"];
  if (/Microsoft\.NET\.Test\.Sdk|Sdk="MSTest\.Sdk|<IsTestProject>\s*true/i.test(xml)) {
    return ["dotnet", "test", ...release];
  }
  const runs = /<OutputType>\s*(Win)?Exe|Sdk="Microsoft\.NET\.Sdk\.(Web|Worker)/i.test(xml);
  if (!runs) return undefined;
  // A project with several targets cannot be run without naming one.
  const frameworks = /<TargetFrameworks>([^<]*)/.exec(xml)?.[1]?.match(/\bnet\d+\.\d+(?![\w-])/g);
  const framework = frameworks?.sort((a, b) => parseFloat(b.slice(3)) - parseFloat(a.slice(3)))[0];
  const target = framework ? ["--framework", framework] : [];
  return ["dotnet", "run", ...release, ...target, "--project", path.basename(file), "--"];
}
