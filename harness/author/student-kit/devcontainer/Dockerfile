FROM debian:12-slim
RUN apt-get -q update && apt-get -q install -y --no-install-recommends ca-certificates curl git \
    && rm -rf /var/lib/apt/lists/* && useradd --create-home --shell /bin/bash student
USER student
ENV PATH=/home/student/.local/bin:$PATH
# Many containers allow no sandbox, and the programs here are the student's own.
ENV WARPGRADE_SANDBOX=landlock,bubblewrap,none
COPY . /opt/handout
# A checkout on Windows may have given the script CRLF line ends.
RUN cp -R /opt/handout ~/handout && sed -i 's/\r$//' ~/handout/install && bash ~/handout/install
