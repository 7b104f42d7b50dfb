using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

namespace GazeInput
{
    /// <summary>The part of OSC that gazeinput uses: single messages of 32-bit integers, floats and strings.</summary>
    static class Osc
    {
        /// <summary>The address and then the values; null for anything else.</summary>
        public static List<object> Decode(byte[] packet, int length)
        {
            int at = 0;
            string address = ReadText(packet, length, ref at);
            string tags = ReadText(packet, length, ref at);
            if (address == null || tags == null) return null;
            var words = new List<object> { address };
            foreach (char tag in tags.TrimStart(','))
            {
                if (at + 4 > length || "ifs".IndexOf(tag) < 0) return null;
                if (tag == 's')
                {
                    words.Add(ReadText(packet, length, ref at));
                    continue;
                }
                int bits = packet[at] << 24 | packet[at + 1] << 16 | packet[at + 2] << 8 | packet[at + 3];
                words.Add(tag == 'i' ? (object)bits : BitConverter.ToSingle(BitConverter.GetBytes(bits), 0));
                at += 4;
            }
            return words;
        }

        /// <summary>Numbers go as floats.</summary>
        public static byte[] Encode(string address, object[] values)
        {
            var packet = new List<byte>();
            WriteText(packet, address);
            WriteText(packet, "," + string.Concat(values.Select(value => value is string ? "s" : "f")));
            foreach (object value in values)
            {
                if (value is string)
                {
                    WriteText(packet, (string)value);
                    continue;
                }
                int bits = BitConverter.ToInt32(BitConverter.GetBytes(Convert.ToSingle(value)), 0);
                packet.AddRange(new[] { 24, 16, 8, 0 }.Select(shift => (byte)(bits >> shift)));
            }
            return packet.ToArray();
        }

        static string ReadText(byte[] packet, int length, ref int at)
        {
            int end = at < length ? Array.IndexOf(packet, (byte)0, at, length - at) : -1;
            if (end < 0) return null;
            string text = Encoding.UTF8.GetString(packet, at, end - at);
            at = end + 4 - end % 4;
            return text;
        }

        static void WriteText(List<byte> packet, string text)
        {
            packet.AddRange(Encoding.UTF8.GetBytes(text));
            packet.AddRange(new byte[4 - packet.Count % 4]);
        }
    }
}
