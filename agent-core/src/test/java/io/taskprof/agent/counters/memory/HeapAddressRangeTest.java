package io.taskprof.agent.counters.memory;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HeapAddressRangeTest {
  private static final long MB = 1 << 20;

  @Test
  void skipsClassArchiveWithSameWritableSize() {
    String maps =
        """
        6d000000-6e000000 rw-p 00001000 fe:00 328744 /jdk/classes.jsa
        6e000000-ae000000 ---p 00000000 00:00 0
        fc000000-fca00000 rw-p 00000000 00:00 0
        fca00000-fe000000 ---p 00000000 00:00 0
        fe000000-fe600000 rw-p 00000000 00:00 0
        fe600000-100000000 ---p 00000000 00:00 0
        ffffffffff600000-ffffffffff601000 --xp 00000000 00:00 0 [vsyscall]\
        """;

    assertThat(HeapAddressRange.findStart(maps, 64 * MB, 16 * MB)).isEqualTo(0xfc000000L);
    assertThat(HeapAddressRange.findStart(maps, 64 * MB, 32 * MB)).isEqualTo(-1);
  }

  @Test
  void findsStartInsideMappingThatIncludesCollectorTables() {
    String maps = "7f0000000000-7f0a40000000 rw-p 00000000 00:00 0";

    assertThat(HeapAddressRange.findStart(maps, 40_960 * MB, 40_960 * MB))
        .isEqualTo(0x7f0040000000L);
  }
}
