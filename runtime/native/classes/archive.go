package classes

// The JDK asks about HotSpot's archive of shared classes. This VM neither reads nor writes one.

//cortado:native jdk/internal/misc/CDS.isDumpingClassList0()Z
//cortado:native jdk/internal/misc/CDS.isDumpingArchive0()Z
//cortado:native jdk/internal/misc/CDS.isSharingEnabled0()Z
func usesArchive() bool { return false }

// Without an archive a class's archived fields stay null, and it computes them itself.
//
//cortado:native jdk/internal/misc/CDS.initializeFromArchive(Ljava/lang/Class;)V
func initializeFromArchive() {}

// Zero says that no archive is being written, so the JDK picks its own seed.
//
//cortado:native jdk/internal/misc/CDS.getRandomSeedForDumping()J
func getRandomSeedForDumping() int64 { return 0 }
