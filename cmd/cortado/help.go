package main

const usage = `Usage: cortado [options] CLASS [arguments]             run a class
       cortado [options] -jar FILE [arguments]         run a jar
       cortado [options] -m MODULE[/CLASS] [arguments] run a module
       cortado [options] FILE.java [arguments]         compile and run a source file
`

const help = usage + `
Finding classes
  -cp, -classpath, --class-path PATH   folders, jars and DIR/*, joined by ':'; else $CLASSPATH, else .
  -p, --module-path PATH               folders of modules
  --add-modules, --add-opens, --add-exports, --add-reads, --patch-module,
  --limit-modules, --upgrade-module-path, -Xbootclasspath/a:PATH     as for java
  --jdk=DIR                            the class library; else $JAVA_HOME, else the java on $PATH

Running
  -Dname=value                         set a system property
  -ea[:NAME], -da[:NAME], -esa, -dsa   turn assertions on or off
  -Xmx SIZE, -Xms SIZE, -Xss SIZE      largest heap, first heap, thread stack; written as -Xmx512m
  -javaagent:JAR[=ARGUMENTS]           load an agent
  --enable-preview                     allow preview features
  --source VERSION                     run a file as Java source, whatever its name
  @FILE                                read more arguments from a file

Interpreter and compiler
  -Xint                                only interpret
  -Xcomp                               compile each method at its first call
  -Xbatch                              wait for each compilation
  -XX:CompileThreshold=N               compile a method at its Nth call
  -XX:BackEdgeThreshold=N              compile a running loop at its Nth iteration
  -XX:+PrintCompilation                print a line for each compilation
  -XX:+PrintIR, -XX:+PrintAssembly     print the methods of -XX:CompileCommand=print,Class::method
  -XX:+PrintFlagsFinal                 list every -XX flag

Asking
  -version, --version, -showversion    print the version
  --list-modules, -d MODULE            list the modules, or describe one
  -XshowSettings[:properties]          print the settings
  -verbose:class, -verbose:gc, -Xlog:TOPIC     report class loading, collections or the cache
  --dry-run                            load the main class, and do not run it

The cache
  -Xshare:off                          use neither the boot image nor the warm cache
  --cache-info, --cache-clear          list the cache's files, or remove them
  --cache-build                        make the boot image now, not at the first run

Installing
  --make-home DIR                      make a JAVA_HOME whose java, javac and jar run on cortado
`
