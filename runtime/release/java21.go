package release

func java21() *Release {
	r := java17()
	r.Number = 21
	r.ThreadHolder, r.LongBufferCapacity, r.ChecksTemporaryFolder = true, true, true
	r.BootstrapTakesIndex, r.NumbersLambdas, r.DescribesMissingFields = false, false, true
	r.ExecFailure = "Exec failed, error: %d (%s) "
	r.JNIVersion = 21 << 16
	r.MainFinder = "jdk/internal/misc/MainMethodFinder"
	r.FileSystemField = "FS"
	r.TerminalEncodings = [...]string{"", "stdout_encoding", "stderr_encoding"}
	const channels = "sun/nio/ch/"
	r.renames = []rename{
		{"java/io/FileDescriptor", "", "sync0"},
		{"java/io/RandomAccessFile", "", "length0 readBytes0 setLength0 writeBytes0"},
		{"java/io/UnixFileSystem", "", "checkAccess0 createDirectory0 createFileExclusively0 getLastModifiedTime0 getLength0 " +
			"getSpace0 list0 setLastModifiedTime0 setPermission0 setReadOnly0"},
		{"java/lang/Object", "", "wait0"},
		{"java/lang/Thread", "", "yield0 getAllThreads=getThreads"},
		{"java/net/InetAddress", "java/net/InetAddressImplFactory", "isIPv6Supported"},
		{"jdk/internal/io/JdkConsoleImpl", "java/io/Console", "echo"},
		{"jdk/internal/loader/NativeLibrary", "jdk/internal/loader/NativeLibraries", "findEntry0"},
		{"jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor", "jdk/internal/reflect/NativeConstructorAccessorImpl", "newInstance0"},
		{"jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor", "jdk/internal/reflect/NativeMethodAccessorImpl", "invoke0"},
		{channels + "DatagramDispatcher", channels + "FileDispatcherImpl", "dup0"},
		{channels + "FileDispatcherImpl", channels + "FileKey", "init0=initIDs"},
		{channels + "NativeThread", "", "current0 signal0"},
		{channels + "SocketDispatcher", channels + "FileDispatcherImpl", "write0 writev0"},
		{channels + "UnixDispatcher", channels + "FileDispatcherImpl", "close0 init preClose0"},
		{channels + "UnixFileDispatcherImpl", channels + "FileChannelImpl", "allocationGranularity0=initIDs unmap0"},
		{channels + "UnixFileDispatcherImpl", channels + "FileDispatcherImpl", "closeIntFD force0 lock0 pread0 pwrite0 read0 readv0 " +
			"release0 seek0 setDirect0 size0 truncate0 write0 writev0"},
		{"sun/nio/fs/UnixNativeDispatcher", "", "fchmod0 fchown0 fstat0 futimens0 futimes0 read0 readdir0 write0"},
	}
	return r
}
