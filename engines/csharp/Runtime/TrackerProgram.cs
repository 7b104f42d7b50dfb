using System;
using System.Collections.Generic;
using System.ComponentModel;
using System.Diagnostics;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;
using System.Threading.Tasks;

namespace GazeInput
{
    /// <summary>One run of the gazeinput program.</summary>
    sealed class TrackerProgram
    {
        const string ErrorPrefix = "gazeinput: ";

        /// <summary>Once it has ended: empty, or why it failed.</summary>
        public readonly Task<string> Result;
        readonly Process process = new Process();

        public TrackerProgram(string path, IEnumerable<string> arguments)
        {
            process.StartInfo = new ProcessStartInfo(path, string.Join(" ", arguments.Select(Quoted)))
            {
                UseShellExecute = false,
                CreateNoWindow = true,
                RedirectStandardError = true,
                StandardErrorEncoding = Encoding.UTF8,
            };
            try
            {
                process.Start();
                Result = Task.Factory.StartNew(AwaitExit, TaskCreationOptions.LongRunning);
            }
            catch (Win32Exception)
            {
                Result = Task.FromResult("The gazeinput tracker is not installed at " + path);
            }
        }

        public void Kill()
        {
            try { if (!Result.IsCompleted) process.Kill(); }
            catch (InvalidOperationException) { } // it has just ended
        }

        string AwaitExit()
        {
            string cause = null;
            for (string line; (line = process.StandardError.ReadLine()) != null;)
                if (line.StartsWith(ErrorPrefix)) cause = line.Substring(ErrorPrefix.Length);
            process.WaitForExit();
            return process.ExitCode == 0 ? "" : cause ?? "The tracker ended with code " + process.ExitCode;
        }

        /// <summary>By Windows's rules, which .NET follows everywhere. A player's name is any text.</summary>
        static string Quoted(string argument) =>
            "\"" + Regex.Replace(Regex.Replace(argument, "(\\\\*)\"", "$1$1\\\""), "(\\\\+)$", "$1$1") + "\"";
    }
}
